"""Every limit on web traffic, in one place."""

SILENT_SECONDS = 10.0
"""The longest that a server may say nothing."""
CONNECT_SECONDS = 4.0
"""The longest to wait for one address while a host has another."""
REQUEST_SECONDS = 20.0
"""The longest for one request, with its redirects and its whole body."""
SEARXNG_PATIENCE = 4
"""It waits for its own engines before it says a word, so it gets this many times as long."""
BODY_BYTES = 10_000_000
"""After decompression."""
GIVEN_URL_SECONDS = 60.0
GIVEN_URL_BYTES = 50_000_000
PARSE_SECONDS = 60.0
REDIRECTS = 8
REFRESH_SECONDS = 10
"""A meta refresh within this time is a redirect."""

REQUESTS_AT_ONCE = 16
REQUESTS_PER_HOST = 4
SEARCH_ATTEMPTS = 3
PAGE_ATTEMPTS = 3
FIRST_PAUSE_SECONDS = 0.5
"""Before the second attempt. It doubles for each one after."""
RETRY_AFTER_SECONDS = 30.0
"""A server that asks for a longer pause is left alone for that long, and not waited for."""
FAILURES_BEFORE_REST = 8
"""This many failed attempts in a row, and a provider is left alone for REST_SECONDS."""
REST_SECONDS = 60.0

QUERY_WORDS = 16
"""A longer query is sent without its small words."""
RESULTS_PER_SEARCH = 10
PAGES_PER_SEARCH = 5
REFERENCES_PER_CALL = 3
REFERENCES_PER_DOCUMENT = 20
