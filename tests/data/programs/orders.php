<?php
// The time goes to PHP's own in_array(), for the search on line 7.
function customers(int $orders): array {
    $seen = [];
    for ($order = 1; $order <= $orders; $order++) {
        $name = ucfirst('customer ' . $order * 7 % 10007);
        if (!in_array($name, $seen)) {
            $seen[] = $name;
        }
    }
    return $seen;
}

echo count(customers(10000)), "\n";
