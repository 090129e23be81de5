# Filled by the mapping sources.
