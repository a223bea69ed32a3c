# Line 12 copies the whole data frame for each row that it adds.
price <- function(cents) round(cents * 1.19)

checked <- function(cents) {
  tryCatch(price(cents), error = function(e) NA)
}

ledger <- function(count) {
  rows <- data.frame()
  for (i in seq_len(count)) {
    row <- list(item = paste("item", i), price = checked(i))
    rows <- rbind(rows, row)
  }
  rows
}

total <- sum(ledger(4000)$price)
