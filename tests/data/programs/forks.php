<?php
// Usage: php forks.php CALLS [overlap]. Calls load() before two forks, and buy() in each child.
// Unless they are to overlap, the parent waits for each child.
function load() {}
function buy() {}
function sell() {}

for ($i = 0; $i < $argv[1]; $i++) load();
foreach ([1, 2] as $child) {
    if (pcntl_fork() == 0) {
        for ($i = 0; $i < $argv[1]; $i++) buy();
        exit;
    }
    if ($argc == 2) pcntl_wait($status);
    for ($i = 0; $i < $argv[1]; $i++) sell();
}
while (pcntl_wait($status) > 0);
