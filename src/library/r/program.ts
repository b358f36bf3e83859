/** Starts each reply of R, so that it can be told from what a script prints. */
export const REPLY_MARK = '\u0001millrace ';

/**
 * The R side. `answer` takes the bytes of a request, as `wire.ts` writes them, and gives a line of text. The first
 * request holds the script and the outputs, and each later one holds variables. It evaluates to its own environment,
 * so that a script neither sees nor overwrites any of it.
 */
const ANSWERS = String.raw`
local({
  if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
  task <- NULL

  readVariables <- function(bytes) {
    input <- rawConnection(bytes)
    on.exit(close(input))
    numbers <- function(n) readBin(input, "double", n, endian = "little")
    texts <- function(n) {
      values <- readBin(input, "character", n)
      Encoding(values) <- "UTF-8"
      values
    }
    variables <- list()
    for (index in seq_len(numbers(1))) {
      head <- texts(2)
      missing <- readBin(input, "raw", numbers(1)) != 0
      values <- if (head[2] == "character") texts(length(missing)) else numbers(length(missing))
      values[missing] <- NA
      variables[[head[1]]] <- switch(head[2],
        date = .Date(values),
        timestamp = .POSIXct(values, "UTC"),
        as.vector(values, head[2]))
    }
    variables
  }

  spellText <- function(text) paste0("s", paste(charToRaw(enc2utf8(text)), collapse = ""))

  spellOutput <- function(name, type, scope) {
    if (!exists(name, scope, inherits = FALSE)) stop("the script did not set ", name, call. = FALSE)
    value <- scope[[name]]
    if (is.null(value)) return("x")
    if (!is.atomic(value) || length(value) != 1)
      stop(name, " must be one value, not a ", class(value)[1], " of length ", length(value), call. = FALSE)
    if (is.na(value) && !(is.double(value) && is.nan(value))) return("x")
    if (type == "string") return(spellText(as.character(value)))
    if (!is.numeric(value) && !is.logical(value))
      stop(name, " is declared ", type, ", but the script made it a ", class(value)[1], call. = FALSE)
    sprintf("n%.17g", as.double(value))
  }

  run <- function(variables) {
    if (is.null(task)) {
      task <<- variables
      syntaxError <- tryCatch({
        task$code <<- parse(text = task$script, keep.source = FALSE, encoding = "UTF-8")
        ""
      }, error = conditionMessage)
      return(c(spellText(tempdir()), spellText(syntaxError)))
    }
    scope <- list2env(variables, parent = globalenv())
    # The caller ends a runaway script. This limit is for when the caller itself has been killed.
    setTimeLimit(elapsed = task$seconds + 5)
    on.exit(setTimeLimit())
    eval(task$code, scope)
    vapply(seq_along(task$names), function(at) spellOutput(task$names[at], task$types[at], scope), "")
  }

  answer <- function(bytes) tryCatch(
    paste(c("ok", run(readVariables(bytes))), collapse = " "),
    error = function(problem) paste("error", spellText(conditionMessage(problem))))

  serve <- function() {
    input <- file("stdin", "rb")
    while (length(size <- readBin(input, "double", endian = "little")) > 0) {
      reply <- answer(readBin(input, "raw", size))
      while (sink.number() > 0) sink()
      cat("\n${REPLY_MARK}", reply, "\n", sep = "")
      flush(stdout())
    }
  }
  environment()
}, new.env(parent = baseenv()))`;

/** Answers the requests on standard input, each after its size, until that ends. */
export const SERVER = `${ANSWERS}$serve()`;

/** Evaluates to the function that answers one request. */
export const ANSWERER = `${ANSWERS}$answer`;
