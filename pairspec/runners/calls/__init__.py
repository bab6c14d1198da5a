"""Making calls: the queue, retries, rate limits, the budget and HTTP."""
