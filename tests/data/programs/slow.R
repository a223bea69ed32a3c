# Nearly all the time goes to line 5.
tax <- function(rounds) {
  sum <- 0
  rounds <- rounds * 1000
  for (i in seq_len(rounds)) sum <- sum + sqrt(i)
  sum
}
buy <- function() tax(20000)
buy()
