# Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
# The harness has a scope of its own, because golfers redefine operators in the global one.
local(envir = new.env(parent = baseenv()), {
  source_text <- r"-----(
{source}
)-----"
  wants_lists <- any(grepl("\\[\\[|[ls]apply|Map|Reduce|lengths|unlist", source_text)) &&
    !any(grepl("\\b(n?row|n?col|dim|diag|t|apply)\\(|(row|col)[SM]|%\\*%|\\[,|,\\]", source_text, perl = TRUE))

  parsed <- function(json) {
    places <- gregexpr('"(?:[^"\\\\]++|\\\\.)*+"|[][{}:]|true|false|null', json, perl = TRUE)
    words <- c("[" = "list(", "{" = "list(", "]" = ")", "}" = ")", ":" = "=", true = "TRUE", false = "FALSE", null = "NULL")
    tokens <- regmatches(json, places)[[1]]
    regmatches(json, places) <- list(ifelse(tokens %in% names(words), words[tokens], tokens))
    eval(parse(text = json, encoding = "UTF-8"))
  }

  # A list of single values is a vector, and a table is a matrix unless the source handles lists.
  shaped <- function(value, type) {
    inner <- sub("^list\\((.*)\\)$", "\\1", type)
    if (inner == type || inner == "any") return(value)
    if (!startsWith(inner, "list")) {
      return(c(switch(inner, string = , character = character(), boolean = logical(), numeric()), unlist(value)))
    }
    rows <- lapply(value, shaped, inner)
    is_table <- length(unique(lengths(rows))) == 1 && length(rows[[1]]) && is.atomic(rows[[1]]) && !is.matrix(rows[[1]])
    if (is_table && !wants_lists) do.call(rbind, rows) else rows
  }

  # R has no scalars, so the expected `depth` says whether one value is a list of one.
  literal <- function(value, depth) {
    if (is.factor(value)) value <- as.character(value)
    if (is.matrix(value) && (depth > 1 || min(dim(value)) > 1)) value <- lapply(seq_len(nrow(value)), function(row) value[row, ])
    if (is.null(value) && depth < 1) return("null")
    if (is.list(value) && !is.null(names(value)) && grepl("any", "{result type}")) {
      return(paste0("{", paste0(lapply(names(value), literal, 0), ":", lapply(value, literal, 0), collapse = ","), "}"))
    }
    if (is.list(value) && length(value) == 1 && depth < 1 && !grepl("any", "{result type}")) return(literal(value[[1]], 0))
    if (is.list(value) || length(value) != 1 || depth > 0) {
      return(paste0("[", paste(lapply(value, literal, if (is.list(value)) depth - 1 else 0), collapse = ","), "]"))
    }
    if (is.character(value)) return(encodeString(value, quote = '"'))
    if (is.na(value)) return("NaN")
    if (is.logical(value)) return(tolower(value))
    if (value == round(value)) return(sprintf("%.0f", as.double(value)))
    digits <- sprintf("%.*g", 15:17, value)
    c(digits[as.double(digits) == value], digits[3])[1]
  }

  input <- paste(readLines(file("stdin"), warn = FALSE, encoding = "UTF-8"), collapse = "")
  callee <- eval(parse(text = source_text, encoding = "UTF-8"), globalenv())
  {if entry}callee <- get(r"({entry})", globalenv()){end}
  if (!is.function(callee)) stop("the source gives no function; name the one that it defines with --entry", call. = FALSE)
  depth <- nchar(gsub("[^(]", "", "{result type}"))
  for (call in if (startsWith(input, "[")) c(input, input) else strsplit(input, "{batch}", fixed = TRUE)[[1]][-1]) {
    given <- unname(Map(shaped, parsed(call), as.character(c({each argument}"{type}"{between}, {end}))))
    cat("\x1egolf\x1e")
    result <- {if curried}Reduce(function(inner, one) inner(one), given, callee){else}do.call(callee, given){end}
    cat("\x1egolf\x1e", {if printed}"null"{else}literal(result, depth){end}, "\n", sep = "")
  }
})
