"""Training the classifier that tells claims from talk: `python -m longcheck.lab.kinds PACK...`."""
