# Nearly all the time goes to the operator.
proc `%%%`(cents, rounds: int): int {.noinline.} =
  for i in 0 ..< rounds:
    result += cents * i mod 7

echo 19 %%% 30_000_000
