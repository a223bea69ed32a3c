# Blocks of every size, from Nim's own allocator. Nothing here is left to a collector.
import std/random

proc in_mixed() {.noinline.} =
  var
    source = initRand(1)
    blocks: array[500, pointer]
  for i in 0 ..< 30_000:
    let place = source.rand(blocks.high)
    if blocks[place] != nil: dealloc blocks[place]
    blocks[place] = alloc(1 + source.rand(if i mod 7 == 0: 9000 else: 300))
  for p in blocks: dealloc p

proc in_sizes() {.noinline.} =
  for size in 1 .. 9000: dealloc alloc(size)

proc in_huge() {.noinline.} =
  dealloc alloc(1_500_000_000)

proc in_leak() {.noinline.} =
  for i in 1 .. 77: discard alloc(32)

in_mixed()
in_sizes()
in_leak()
in_huge()
