name: sagwan
description: Long-term memory that keeps every message word for word, with no API key and no server.
