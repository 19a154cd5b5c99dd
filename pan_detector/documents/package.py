"""The ZIP archive of XML parts that a Word or OpenDocument file is."""

import io
from typing import Any
from zipfile import ZipFile

from lxml import etree

from .flow import Tally
from .limits import Unreadable, check_unpacked


class Package:
    """A part that is missing reads as empty. Case does not count in names."""

    def __init__(self, data: bytes, tally: Tally) -> None:
        self._archive = ZipFile(io.BytesIO(data))
        self._tally = tally
        self.members = {member.filename.replace("\\", "/").lower(): member for member in self._archive.infolist()}
        if any(member.flag_bits & 1 for member in self.members.values()):
            raise Unreadable("this file has a password; save it without one")

    def read(self, name: str) -> bytes:
        if not (member := self.members.get(name.lower())):
            return b""
        self._tally.unpacked += member.file_size
        check_unpacked(self._tally.unpacked)
        with self._archive.open(member) as file:
            return file.read(member.file_size)

    def xml(self, name: str) -> Any:
        """Names lose their namespaces, which differ between the versions of a format."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
        root = etree.fromstring(self.read(name) or b"<empty/>", parser)
        for element in root.iter(etree.Element):
            element.tag = element.tag.rpartition("}")[2]
            for key, value in element.items():
                element.set(key.rpartition("}")[2], value)
        return root
