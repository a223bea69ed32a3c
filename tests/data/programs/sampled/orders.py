# customers() takes most of the time, on its line with "not in", and runs in a thread of its own.
import threading


def customers(orders: list) -> None:
    seen = []
    for order in orders:
        if order not in seen:
            seen.append(order)
    print(len(seen))


clerk = threading.Thread(target=customers, args=([i * 7919 % 9001 for i in range(27000)],), name="clerk")
clerk.start()
clerk.join()
