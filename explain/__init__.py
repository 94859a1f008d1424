"""Why a model said what it did: sentences, attributions and figures."""
