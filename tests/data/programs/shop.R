# Usage: Rscript shop.R RPROF_OUT RPROFMEM_OUT [SECONDS]
arguments <- commandArgs(trailingOnly = TRUE)
seconds <- if (length(arguments) > 2) as.numeric(arguments[3]) else 0.5

tax <- function(n) sum(sqrt(seq_len(n)))
fill.cart <- function(n) unlist(lapply(seq_len(n), function(i) paste("item", i)))
buy <- function() tax(200000)
sell <- function() length(fill.cart(2000)) + tax(50000)
shop <- function() {
  end <- proc.time()[["user.self"]] + seconds
  while (proc.time()[["user.self"]] < end) {
    buy()
    sell()
  }
}

Rprof(arguments[1], interval = 0.002, memory.profiling = TRUE, gc.profiling = TRUE,
      line.profiling = TRUE)
shop()
Rprof(NULL)

Rprofmem(arguments[2], threshold = 100000)
invisible(buy())
Rprofmem(NULL)
