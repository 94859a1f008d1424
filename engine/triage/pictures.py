"""Reads the lettering of all of a post's pictures, and says what could not be read."""

from typing import NamedTuple

from engine.cases import Post
from engine.claims.lettering import running_text
from engine.claims.records import Claim, LetteringClaim
from engine.entities.lettering import has_lettering, read_lettering
from engine.entities.records import Lettering
from engine.errors import PictureError


class PostLettering(NamedTuple):
    by_picture: list[tuple[Lettering, ...]]
    unread: str | None

    @property
    def lines(self) -> list[Lettering]:
        return [line for lines in self.by_picture for line in lines]

    def placed(self, claim: Claim) -> Claim:
        """With the picture in which it begins, if it is in one."""
        if not isinstance(claim, LetteringClaim):
            return claim
        start = running_text(self.lines).find(claim.text)
        for place, lines in enumerate(self.by_picture):
            if (start := start - sum(len(line.text) + 1 for line in lines)) < 0:
                return claim.model_copy(update={"picture": place})
        return claim


def post_lettering(post: Post, *, thorough: bool) -> PostLettering:
    """Unless `thorough`, a picture in which a skim meets no lettering is not searched for small print."""
    unread = "A picture of the post was not found or not downloaded." if post.missing_images else None
    by_picture = []
    for picture in filter(None, (post.image, *post.more_images)):
        try:
            lines, illegible = (
                read_lettering([picture])[0] if thorough or has_lettering([picture])[0] else ((), False)
            )
        except PictureError:
            lines, illegible, unread = (), False, "One of the post's pictures is damaged."
        by_picture.append(lines)
        if illegible:
            unread = "Some lettering in a picture could not be read."
    return PostLettering(by_picture, unread)
