# Makes `scan`, `readLines` and `readline` read standard input, as they do on the sites that golfers use.
local({
  opened <- NULL
  stdin <- function() {
    if (is.null(opened)) opened <<- file("stdin", "r")
    opened
  }
  # At a console a blank line ends a scan(). Here, if several calls set no count, each but the last reads one line.
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  text <- paste(unlist(lapply(script, base::readLines, warn = FALSE)), collapse = "\n")
  count <- function(pattern) sum(gregexpr(pattern, text, useBytes = TRUE)[[1]] > 0)
  scans <- count('scan\\((, ?("")?)?\\)')
  if (scans < count("scan\\(")) scans <- 0
  attach(name = "golf", warn.conflicts = FALSE, list(
    stdin = stdin,
    scan = function(file = "", ...) {
      has_text <- any(names(sys.call()) %in% c("t", "te", "tex", "text"))
      if (has_text) return(base::scan(, ...))
      if ((scans <<- scans - 1) > 0) return(base::scan(stdin(), ..., nlines = 1))
      base::scan(if (identical(file, "")) stdin() else file, ...)
    },
    readLines = function(con = stdin(), ...) base::readLines(con, ...),
    readline = function(prompt = "") c(base::readLines(stdin(), 1), "")[1]
  ))
})
