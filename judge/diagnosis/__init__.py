"""Why a run failed. A passing run imports none of this."""
