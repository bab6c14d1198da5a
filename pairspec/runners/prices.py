"""What tokens cost: the user's own price, or else the list price from genai-prices."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from pairspec.core.config import Price
from pairspec.runners.providers.base import Service, Usage

BATCH_DISCOUNT = 0.5
_KINDS = ("input", "output", "cache_read", "cache_write")
# Answers files name a model but not its provider. These prefixes identify the provider.
_SELLERS = {"together/": "together", "@cf/": "cloudflare"}
# genai-prices knows Together only by its other domain, together.xyz.
_TOGETHER = re.compile(r"^https://api(?:-inference)?\.together\.ai(?=/|$)")


@dataclass(frozen=True)
class Rates:
    """Dollars per million tokens. A tier's rates apply to a whole call once its input passes the tier's start."""

    tiers: tuple[tuple[int, Usage], ...]

    def cost(self, usage: Usage) -> float:
        rates = self.tiers[0][1]
        for start, higher in self.tiers[1:]:
            if usage.input > start:
                rates = higher
        fresh = max(usage.input - usage.cache_read - usage.cache_write, 0)
        cached = usage.cache_read * rates.cache_read + usage.cache_write * rates.cache_write
        return (fresh * rates.input + cached + usage.output * rates.output) / 1e6

    def per_million(self) -> dict[str, float]:
        rates = self.tiers[0][1]
        shown = ("input", "output")
        return {kind: rate for kind, rate in rates._asdict().items() if kind in shown or rate != rates.input}


def _rates(price: float, output: float | None, cache_read: float | None, cache_write: float | None) -> Usage:
    return Usage(price, output or 0, *(price if rate is None else rate for rate in (cache_read, cache_write)))


def own_rates(price: Price) -> Rates:
    return Rates(((0, _rates(price.input, price.output, price.cache_read, price.cache_write)),))


def _rate_from(price: Any, start: int) -> float | None:
    if hasattr(price, "tiers"):
        price = [price.base, *(tier.price for tier in price.tiers if tier.start <= start)][-1]
    return None if price is None else float(price)


@cache
def list_rates(model: str, provider: str | None = None, url: str | None = None) -> Rates | None:
    """Today's price, from the table that ships with the library: no request is made."""
    import genai_prices

    seller: dict[str, Any] = {"provider_api_url": url} if url else {"provider_id": provider}
    try:
        listed = genai_prices.calc_price(genai_prices.Usage(), model, **seller).model_price
    except LookupError:
        return None
    prices = [getattr(listed, f"{kind}_mtok") for kind in _KINDS]
    if prices[0] is None:
        return None
    tiers = []
    for start in sorted({0, *(tier.start for price in prices for tier in getattr(price, "tiers", ()))}):
        rate, *others = (_rate_from(price, start) for price in prices)
        tiers.append((start, _rates(rate or 0, *others)))
    return Rates(tuple(tiers))


@cache
def recorded_rates(served: str) -> Rates | None:
    return list_rates(served, next((seller for start, seller in _SELLERS.items() if served.startswith(start)), None))


def service_rates(service: Service, served: str | None = None) -> Rates | None:
    """The user's price, or else the list price. The version served is tried first, since an alias may have moved."""
    model = service.model
    if model.settings.price:
        return own_rates(model.settings.price)
    host, vendor = (f".{urlsplit(url).hostname}" for url in (model.base_url, service.default_base_url))
    is_vendors = host.endswith(vendor)
    for name in filter(None, (served, model.id)):
        rates = None if is_vendors else list_rates(name, url=_TOGETHER.sub("https://api.together.xyz", model.base_url))
        if not rates and (is_vendors or service.priced_on_any_host):
            rates = list_rates(name, service.price_list)
        if rates:
            return rates
    return None
