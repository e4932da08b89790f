# Serve calls of one function, as protocol.go describes.
# All of this stands apart from the global environment, which is the function's own.
local(envir = new.env(parent = baseenv()), {
  given <- commandArgs(trailingOnly = TRUE)
  mark <- given[1]
  calls <- given[2]
  script <- given[3]
  name <- given[4]
  signals <- file("stdin", "rb")

  reply <- function(word, items = NULL) {
    while (sink.number() > 0) sink()
    writeLines(paste(c(paste0(mark, word), items), collapse = "\t"), useBytes = TRUE)
    flush(stdout())
  }

  one_line <- function(text) chartr("\t\r\n", "   ", text)

  read_text <- function(call, bytes) {
    text <- rawToChar(readBin(call, "raw", bytes))
    Encoding(text) <- "UTF-8"
    text
  }

  whole <- function(numbers) if (all(abs(numbers) <= .Machine$integer.max)) as.integer(numbers) else numbers

  read_argument <- function(call) {
    head <- readBin(call, "integer", 5)
    name <- read_text(call, head[4])
    text <- read_text(call, head[5])
    numbers <- readBin(call, "double", head[2] * head[3])
    if (head[1] == 6) dim(numbers) <- head[2:3]
    value <- switch(head[1] + 1, whole(numbers), numbers, numbers != 0, text, whole(numbers), numbers, numbers)
    structure(list(value), names = name)
  }

  spell <- function(value, what) {
    if (!is.numeric(value) && !is.logical(value)) stop(what, " is of class ", class(value)[1], ", not numbers")
    if (sum(dim(value) > 1) > 1) stop(what, " has the shape ", paste(dim(value), collapse = " by "), ", and must be a number or a vector")
    if (is.double(value)) sprintf("%.17g", value) else as.integer(value)
  }

  items <- function(answer) {
    if (is.list(answer)) {
      if (is.null(names(answer)) || any(lengths(answer) != 1)) stop("its answer is a list whose items are not each one named number")
      digits <- unlist(Map(spell, answer, paste("the field", names(answer))))
    } else {
      digits <- spell(answer, "its answer")
    }
    if (is.null(names(answer))) digits else paste0(one_line(names(answer)), "=", digits)
  }

  serve <- function() {
    set.seed(0)
    marked <- identical(readBin(script, "raw", 3), as.raw(c(0xef, 0xbb, 0xbf)))
    source(script, encoding = if (marked) "UTF-8-BOM" else getOption("encoding"))
    if (!exists(name, globalenv(), mode = "function", inherits = FALSE)) stop("the file defines no function ", name)
    reply("ready")
    while (length(readBin(signals, "raw")) == 1) {
      call <- file(calls, "rb", raw = TRUE)
      head <- readBin(call, "integer", 2)
      arguments <- list()
      for (i in seq_len(head[2])) arguments <- c(arguments, read_argument(call))
      close(call)
      set.seed(head[1])
      answer <- do.call(name, arguments, envir = globalenv())
      reply("answer", items(answer))
    }
  }

  options(warn = 1)
  tryCatch(serve(), error = function(e) reply("error", one_line(conditionMessage(e))))
})
