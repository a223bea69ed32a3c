# Line 13 copies all the sales so far for each day that it adds. checksum() takes more time, and
# allocates nothing.
checksum <- function(count) {
  sum <- 0
  for (i in seq_len(count))
    sum <- sum * 0.5 + i
  sum
}

ledger <- function(days) {
  sales <- numeric()
  for (day in seq_len(days)) {
    sales <- c(sales, numeric(250000))
    check <- checksum(4000000)
  }
  sales
}

total <- sum(ledger(20))
