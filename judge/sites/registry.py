"""The course sites that the judge knows."""

from collections.abc import Sequence

from judge.model.students import Account
from judge.sites.blackboard import Blackboard
from judge.sites.brightspace import Brightspace
from judge.sites.canvas import Canvas
from judge.sites.github import GitHub
from judge.sites.moodle import Moodle
from judge.sites.site import Site, Upload

SITES = (
    Moodle(),
    Blackboard(),
    Brightspace(),
    GitHub(),
    Canvas(),
)


def site_of(account: Account) -> Site:
    """A plain folder's account gets a site that knows nothing."""
    return next((site for site in SITES if site.name == account.site), Site())


def read_names(folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
    """Reads the names in a folder, which need not exist. `label` is what the user calls that folder.

    A student may give a file a name in another site's form. So the site that reads the most names
    comes first, and then the order of `SITES`.
    """
    readings = [site.read_names(folder, label, names) for site in SITES]
    uploads: dict[str, Upload] = {}
    for reading in sorted(readings, key=len, reverse=True):
        uploads = reading | uploads
    return uploads
