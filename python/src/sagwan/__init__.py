"""The client of Sagwan, a long-term memory for AI agents.

The adapters are in `sagwan.anthropic`, `sagwan.hermes` and `sagwan.dolphinbench`.
"""

from sagwan.client import AsyncClient, Client
from sagwan.errors import SagwanError

__all__ = ["AsyncClient", "Client", "SagwanError"]
