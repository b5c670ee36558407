"""The archive as arrays, so that a page can ask about a million reports without a query over them all."""
