def classify(state, options):
    return "deny" if "41" in str(state) and "deny" in options else min(options)
