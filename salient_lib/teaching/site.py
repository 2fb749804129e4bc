"""Whether a cell is running for the published site or for a reader."""

import os

BUILD_FLAG = "SALIENT_BOOK_BUILD"


def building_site() -> bool:
    """Say whether the site's builder started this kernel."""
    return BUILD_FLAG in os.environ
