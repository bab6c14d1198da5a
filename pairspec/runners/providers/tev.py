"""Tev on Together, with the vendor's request."""

from pairspec.core.jsonfile import Json
from pairspec.runners.prompts.chat import labels
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.openai import OpenAIChat


class Tev(OpenAIChat):
    default_id = "together/Tev1-4B-experimental"
    env_prefix = "TOGETHER"
    default_base_url = "https://api.together.ai"
    path = "/v1/chat/completions"
    price_list = "together"
    priced_on_any_host = True
    timeout = 10
    max_options = 24
    max_input_tokens = 32_768
    usual_output_tokens = 2
    default_max_tokens = 8
    numbers_levels = True

    def decoding(self, prompt: Prompt) -> Json:
        letters = {"type": "regex", "pattern": f"({'|'.join(labels(len(prompt.options)))})"}
        return {
            "temperature": 0,
            "max_tokens": self.max_output_tokens,
            "logprobs": True,
            "top_logprobs": 5,
            **({} if prompt.messages else {"response_format": letters}),
            "chat_template_kwargs": {"enable_thinking": False},
        }
