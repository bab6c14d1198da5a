"""Running Hugging Face models. These modules import torch, so only `local:` imports them, and only when asked."""
