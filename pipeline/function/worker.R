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

  reported <- new.env()

  # It writes to standard error, past any sink, as capture.output() would swallow standard output.
  report <- function(word, text) {
    line <- paste0(mark, "file\t", word, "\t", paste(charToRaw(text), collapse = ""))
    if (nchar(line) > 9000 || !is.null(reported[[line]])) return() # Too long a text is no path.
    reported[[line]] <- TRUE
    diverted <- sink.number("message")
    if (diverted != 2) {
      sink(type = "message")
      on.exit(sink(getConnection(diverted), type = "message"))
    }
    cat(paste0(line, "\n"), file = stderr())
  }

  unwatched <- mget(c("file", "path.expand", "list.dirs", "Sys.glob"), baseenv())

  report_paths <- function(word, paths) {
    if (!is.character(paths)) return()
    for (path in unwatched$path.expand(sub("^file://", "", paths[!is.na(paths) & nzchar(paths)], useBytes = TRUE))) {
      if (grepl("^[a-z]+://", path, useBytes = TRUE)) report("unseen", "uses the network")
      else report(word, if (grepl("^([A-Za-z]:)?[/\\\\]", path, useBytes = TRUE)) path else paste0(getwd(), "/", path))
    }
  }

  report_opened <- function(path, mode) report_paths(if (grepl("^(w|a[bt]?$)", mode[1])) "wrote" else "read", path)

  report_listed <- function(folders, recursive) report_paths("listed", c(folders, if (isTRUE(recursive)) unwatched$list.dirs(folders)))

  report_globbed <- function(patterns) {
    for (pattern in patterns) {
      report_paths("sought", pattern)
      while (grepl("[*?[]", pattern)) {
        pattern <- dirname(pattern)
        report_paths("listed", c(pattern, unwatched$Sys.glob(pattern)))
      }
    }
  }

  report_compiled <- function(path) {
    package <- sub("[.][^.]*$", "", basename(path))
    report_paths("read", path)
    own <- c("graphics", "grDevices", "grid", "methods", "parallel", "splines", "stats", "tools", "utils")
    if (!package %in% own) report("unseen", paste("loads the compiled code of", package))
  }

  # R has no hook for files, so each function that reaches one is made to begin with a report.
  watch <- function(names, reporter, ..., homes = list(baseenv())) {
    first <- as.call(c(reporter, eval(substitute(alist(...)))))
    for (home in homes) for (name in names) {
      watched <- home[[name]]
      body(watched) <- call("{", first, body(watched))
      unlockBinding(name, home)
      assign(name, watched, home)
      lockBinding(name, home)
    }
  }

  watch_files <- function() {
    report_paths("exempt", c(R.home(), normalizePath(R.home()), .libPaths(), tempdir(), normalizePath(tempdir())))
    utils <- c(asNamespace("utils"), if ("package:utils" %in% search()) as.environment("package:utils"))
    watch("unzip", report_paths, "read", zipfile, homes = utils)
    watch("download.file", report, "unseen", "uses the network", homes = utils)
    watch(c("file", "gzfile", "bzfile", "xzfile"), report_opened, description, open)
    watch("unz", report_paths, "read", description)
    watch(c("file.copy", "file.rename"), report_paths, "read", from)
    watch("file.append", report_paths, "read", file2)
    # Packages pass a path through one of these before their compiled code opens it.
    watch(c("path.expand", "normalizePath", "readRenviron"), report_paths, "read", path)
    watch("file.info", report_paths, "read", c(...))
    watch("file.exists", report_paths, "sought", c(...))
    watch("dir.exists", report_paths, "sought", paths)
    watch("file.access", report_paths, "sought", names)
    watch(c("list.files", "dir", "list.dirs"), report_listed, path, recursive)
    watch("Sys.glob", report_globbed, paths)
    watch("dyn.load", report_compiled, x)
    watch(c("system", "system2", "pipe"), report, "unseen", "starts another program")
    watch(c("url", "socketConnection"), report, "unseen", "uses the network")
    # What ran before the watch began.
    for (library in getLoadedDLLs()) if (file.exists(library[["path"]]) && !startsWith(library[["path"]], R.home("modules"))) report_compiled(library[["path"]])
    if (file.exists(".Rprofile")) report("unseen", "has an .Rprofile")
  }

  serve <- function() {
    watch_files()
    set.seed(0)
    marked <- identical(readBin(script, "raw", 3), as.raw(c(0xef, 0xbb, 0xbf)))
    source(script, encoding = if (marked) "UTF-8-BOM" else getOption("encoding"))
    if (!exists(name, globalenv(), mode = "function", inherits = FALSE)) stop("the file defines no function ", name)
    reply("ready")
    while (length(readBin(signals, "raw")) == 1) {
      call <- unwatched$file(calls, "rb", raw = TRUE)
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
