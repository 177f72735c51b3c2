"""Follow faces from frame to frame of a video, and give them names that hold steady.

A video gives a stranger hundreds of chances of a false match, where a photo gives one. So a face
gets a name only under a much stricter threshold. It then keeps that name through poor frames.
"""

from collections import Counter, deque
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from facerec._support.arrays import Array
from facerec.faces.detector import face_size
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.identifier import Identifier
from facerec.recognition.queries import Query
from facerec.recognition.verdicts import IdentifiedFace, Verdict

MOST_FACES = 24
_LOOKS = 25  # about as many different looks as a face gives in a minute
_HELD_FRAMES = 15  # a name outlasts so many frames that leave it in doubt
_UNSEEN_FRAMES = 5
_MATCHES = 30
_TO_BECOME_MAIN = 1.25  # times the main face's size


@dataclass
class Track:
    """This is one face that is being followed.

    name: who it has been recognised as.  doubts: the frames since that was last borne out.
    nearest: the nearest person in each of the last frames.
    """

    number: int
    points_xy: Array
    name: str | None = None
    doubts: int = 0
    unseen: int = 0
    nearest: deque[str] = field(default_factory=lambda: deque(maxlen=_HELD_FRAMES))

    @property
    def guess(self) -> str:
        """This is the person who has lately been nearest most often."""
        return Counter(self.nearest).most_common(1)[0][0]

    def hear(self, answer: IdentifiedFace, rate: float) -> None:
        """Take in one frame's answer."""
        match = answer.matches[0]
        self.nearest.append(match.person)
        is_known = answer.verdict is Verdict.KNOWN and match.threshold.tells_strangers
        if is_known and (
            match.person == self.name or match.distance < match.threshold.accept_at(rate / _LOOKS)
        ):
            self.name, self.doubts = match.person, 0
        elif is_known or answer.verdict is Verdict.STRANGER or self.doubts >= _HELD_FRAMES:
            self.name = None
        else:
            self.doubts += 1


@dataclass(frozen=True)
class SeenFace:
    track: Track
    query: Query
    answer: IdentifiedFace


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._numbers = count(1)
        self._main = 0

    def see(
        self, identifier: Identifier, frame: DecodedPhoto, faces: list[Array]
    ) -> list[SeenFace]:
        """Identify the faces that were found in the next frame. The main face comes first."""
        faces = faces[:MOST_FACES]
        queries = [identifier.query_of(frame, as_points(points_xy, 2)) for points_xy in faces]
        answers = identifier.identify_faces(queries, _MATCHES)
        seen = list(map(SeenFace, self._follow(faces), queries, answers))
        for face in seen:
            face.track.hear(face.answer, identifier.settings.false_accept_rate)
        borne_out = {face.track.name for face in seen if not face.track.doubts}
        for face in seen:
            if face.track.doubts and face.track.name in borne_out:  # that person is elsewhere
                face.track.name = None
        seen.sort(key=lambda face: self._prominence(face.track), reverse=True)
        self._main = seen[0].track.number if seen else self._main
        return seen

    def _prominence(self, track: Track) -> float:
        return face_size(track.points_xy) * (_TO_BECOME_MAIN if track.number == self._main else 1)

    def _follow(self, faces: list[Array]) -> list[Track]:
        """Give each face the nearest track within its own width, or a new one."""
        free, followed = {track.number: track for track in self._tracks}, []
        for points_xy in faces:
            gaps = {
                number: float(np.linalg.norm((track.points_xy - points_xy).mean(axis=0)))
                for number, track in free.items()
            }
            near = [number for number, gap in gaps.items() if gap < face_size(points_xy)]
            if near:
                track = free.pop(min(near, key=gaps.__getitem__))
                track.points_xy, track.unseen = points_xy, 0
            else:
                track = Track(next(self._numbers), points_xy)
            followed.append(track)
        for track in free.values():
            track.unseen += 1
        self._tracks = followed + [t for t in free.values() if t.unseen <= _UNSEEN_FRAMES]
        return followed
