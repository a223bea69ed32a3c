<?php
// Two fibers take turns. Each function sleeps for a time of its own, 0.6 s in all.
function fetch($microseconds) { usleep($microseconds); }
function buy() { fetch(100000); Fiber::suspend(); fetch(200000); }
function sell() { fetch(50000); Fiber::suspend(); fetch(100000); }

$fibers = [new Fiber('buy'), new Fiber('sell')];
foreach ($fibers as $fiber) $fiber->start();
fetch(150000);
foreach ($fibers as $fiber) $fiber->resume();
