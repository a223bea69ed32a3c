<?php
// Of the two calls to total(), the one on line 12 does nearly all the work.
function total(int $items): int {
    $sum = 0;
    for ($i = 0; $i < $items; $i++) {
        $sum += $i % 7;
    }
    return $sum;
}

$basket = total(1000);
$stock = total(3000000);
