# Filled by the runtime sources.
