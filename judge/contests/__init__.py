"""Taking problems from the Competitive Companion browser extension."""
