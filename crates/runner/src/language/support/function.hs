{-# LANGUAGE ExtendedDefaultRules, FlexibleInstances, UndecidableInstances #-}
-- Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
-- The language's `types` name parsing functions, so that a number takes whichever type the function needs.
{the imports}
import qualified Data.Ratio as Golf
import qualified System.IO as Golf

{if entry}{else}golfFunction={the expression}{end}
{the definitions}

data GolfJson = GolfWord String | GolfText String | GolfList [GolfJson]

golfParse :: String -> (GolfJson, String)
golfParse ('[' : rest) = items [] rest where
  items done (']' : rest) = (GolfList (reverse done), rest)
  items done (c : rest) | elem c ", " = items done rest
  items done text = case golfParse text of (item, rest) -> items (item : done) rest
golfParse ('"' : rest) = text "" rest where
  text done ('"' : rest) = (GolfText (reverse done), rest)
  text done ('\\' : 'u' : rest) = text (toEnum (read ("0x" ++ take 4 rest)) : done) (drop 4 rest)
  text done ('\\' : c : rest) = text (read ['\'', '\\', c, '\''] : done) rest
  text done (c : rest) = text (c : done) rest
golfParse text = case break (`elem` ",]") text of (word, rest) -> (GolfWord word, rest)

golfBoolean (GolfWord word) = word == "true"
golfInteger :: Num a => GolfJson -> a
golfInteger (GolfWord word) = fromInteger (read word)
golfFloat :: Fractional a => GolfJson -> a
golfFloat (GolfWord word) = realToFrac (read word :: Double)
golfString (GolfText text) = text
golfCharacter (GolfText [character]) = character
golfList item (GolfList items) = map item items
golfPair first second (GolfList [a, b]) = (first a, second b)

class GolfResult a where
  golfShow :: a -> String
  golfShowList :: [a] -> String
  golfShowList = golfBrackets . map golfShow
  golfRun :: a -> IO String
  golfRun = return . golfShow

golfBrackets items = "[" ++ concatMap (++ ",") items ++ "]"

instance {-# OVERLAPPABLE #-} Show a => GolfResult a where golfShow = show
instance GolfResult () where golfShow _ = "null"
instance GolfResult Char where
  golfShow character = golfShowList [character]
  golfShowList text = "\"" ++ concatMap escaped text ++ "\"" where
    escaped c = maybe [c] id (lookup c [('"', "\\\""), ('\\', "\\\\"), ('\n', "\\n"), ('\RS', "\\x1e")])
instance GolfResult a => GolfResult [a] where golfShow = golfShowList
instance GolfResult a => GolfResult (Maybe a) where golfShow = maybe "null" golfShow
instance (GolfResult a, GolfResult b) => GolfResult (a, b) where
  golfShow (a, b) = golfBrackets [golfShow a, golfShow b]
instance (GolfResult a, GolfResult b, GolfResult c) => GolfResult (a, b, c) where
  golfShow (a, b, c) = golfBrackets [golfShow a, golfShow b, golfShow c]
instance Integral a => GolfResult (Golf.Ratio a) where golfShow ratio = show (realToFrac ratio :: Double)
instance GolfResult a => GolfResult (IO a) where
  golfShow _ = "null"
  golfRun = fmap golfShow

golfCall text = case golfParse (dropWhile (/= '[') text) of
  (GolfList golfGiven, _) -> do
    putStr "\RSgolf\RS" >> Golf.hFlush Golf.stdout
    golfResult <- golfRun ({if endless}take {item count} {end}({if entry}( {entry} ){else}golfFunction{end}{each argument} ({type} (golfGiven !! {index})){end}))
    length golfResult `seq` putStrLn ("\RSgolf\RS" ++ golfResult)

main = do
  mapM_ (`Golf.hSetEncoding` Golf.utf8) [Golf.stdin, Golf.stdout]
  input <- getContents
  let calls text = [text | take (length "{batch}") text == "{batch}"] ++ if null text then [] else calls (tail text)
  mapM_ golfCall (if take 1 input == "[" then [input, input] else calls input)
