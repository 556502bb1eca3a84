"""A human player: as much of a 3.3.5a client as chat, parties and a little play need."""
import hashlib
import hmac
import io
import os
import queue
import re
import socket
import struct
import threading
import time
from dataclasses import dataclass
from enum import IntEnum

from Cryptodome.Cipher import ARC4

from checks import expect_equal
from install import ACCOUNT_PREFIX, LOOPBACK, Install

BUILD, REALM = 12340, 1
HUMAN, WARRIOR, COMMON = 1, 1, 7
AUTH_OK, CHARACTER_CREATED, TRADE_OFFERED = 12, 47, 1
# The protocol's constants, from which each direction's key is made.
INBOUND_SEED = bytes.fromhex("CC98AE04E897EACA12DDC09342915357")
OUTBOUND_SEED = bytes.fromhex("C2B3723CC6AED9B5343C53EE2F4367CE")


class Op(IntEnum):
    CREATE_CHARACTER = 0x036
    LIST_CHARACTERS = 0x037
    CHARACTER_CREATED = 0x03A
    CHARACTER_LIST = 0x03B
    LOG_IN = 0x03D
    NEW_WORLD = 0x03E
    LOG_OUT = 0x04B
    LOGGED_OUT = 0x04D
    INVITE = 0x06E
    ACCEPT_INVITATION = 0x072
    LEAVE_GROUP = 0x07B
    SPEAK = 0x095
    CHAT = 0x096
    JOIN_CHANNEL = 0x097
    LEAVE_CHANNEL = 0x098
    TELEPORT = 0x0C7
    WORLD_LOADED = 0x0DC
    ANIMATION = 0x103
    EMOTE = 0x104
    EMOTED = 0x105
    TAKE_LOOT = 0x108
    CANCEL_TRADE = 0x11C
    TRADE = 0x120
    SELECT = 0x13D
    OPEN_LOOT = 0x15D
    CLOSE_LOOT = 0x15F
    ACCEPT_QUEST = 0x189
    ABANDON_QUEST = 0x194
    CHALLENGE = 0x1EC
    SESSION = 0x1ED
    SESSION_RESULT = 0x1EE
    PIN = 0x224
    IN_WORLD = 0x236
    CONTROL = 0x26A
    ANNOUNCEMENT = 0x291
    TIME_WANTED = 0x390
    TIME = 0x391
    KEEP_ALIVE = 0x407


AWAITED = {Op.CHARACTER_CREATED, Op.CHARACTER_LIST, Op.LOGGED_OUT, Op.SESSION_RESULT, Op.IN_WORLD}
SAY, PARTY, GUILD, YELL, WHISPER, CREATURE_SAY, CHANNEL = 1, 2, 4, 6, 7, 12, 17
CHANNELS = {0: "system", SAY: "say", PARTY: "party", 51: "party", GUILD: "guild", YELL: "yell", WHISPER: "whisper",
            9: "whisper to", CREATURE_SAY: "townsfolk"}
GENERAL, TRADE = 1, 2


@dataclass(frozen=True)
class Line:
    """What a player reads. A trade window that opens counts as one, and so does an emote, as its id and its
    target. One of the game's channels goes by its name."""
    channel: str
    speaker: int
    text: str


@dataclass(frozen=True)
class Pin:
    """SMSG_GOSSIP_POI, in the packet's order."""
    flags: int
    x: float
    y: float
    icon: int
    importance: int
    label: str


def without_markup(text: str) -> str:
    return re.sub(r"\|cff[0-9a-f]{6}\|H[^|]+\|h\[([^|]+)\]\|h\|r", r"\1", text)


def _terminated(text: str) -> bytes:
    return text.encode() + b"\0"


class Client:
    def __init__(self, install: Install, name: str) -> None:
        self.name, self.guid = name, 0
        self._lines: queue.SimpleQueue[Line] = queue.SimpleQueue()
        self._pins: queue.SimpleQueue[Pin] = queue.SimpleQueue()
        self._animations: queue.SimpleQueue[tuple[int, int]] = queue.SimpleQueue()
        self._channels: set[str] = set()
        self._replies: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()
        self._sending = threading.Lock()
        self._socket = socket.create_connection((LOOPBACK, install.port))
        self._stream = self._socket.makefile("rb")
        self._open_session(install)
        self._enter_world(install)

    def _open_session(self, install: Install) -> None:
        """With no authserver, we store the session's key ourselves. The account has no password that works."""
        account, key, salt = ACCOUNT_PREFIX + self.name.upper(), os.urandom(40), os.urandom(4)
        install.accounts.rows("INSERT INTO account (username, salt, verifier, session_key, os)"
                              " VALUES (%s, '', '', %s, 'Win') ON DUPLICATE KEY UPDATE session_key = %s",
                              account, key, key)
        size, opcode = struct.unpack(">H", self._stream.read(2))[0], struct.unpack("<H", self._stream.read(2))[0]
        expect_equal(opcode, Op.CHALLENGE, "the server's first packet")
        challenge = self._stream.read(size - 2)[4:8]
        proof = hashlib.sha1(account.encode() + bytes(4) + salt + challenge + key).digest()
        body = (struct.pack("<II", BUILD, 0) + _terminated(account) + struct.pack("<I4sIIIQ", 0, salt, 0, 0, REALM, 0)
                + proof + bytes(4))
        self._socket.sendall(self._header(Op.SESSION, body) + body)
        self._inbound = ARC4.new(hmac.digest(INBOUND_SEED, key, "sha1"), drop=1024)
        self._outbound = ARC4.new(hmac.digest(OUTBOUND_SEED, key, "sha1"), drop=1024)
        threading.Thread(target=self._listen, daemon=True).start()
        expect_equal(self._await(Op.SESSION_RESULT)[0], AUTH_OK, "the answer to our session")

    def _enter_world(self, install: Install) -> None:
        def list_characters() -> int:
            self._send(Op.LIST_CHARACTERS)
            self._await(Op.CHARACTER_LIST)
            return int(install.characters.value("SELECT guid FROM characters WHERE name = %s", self.name) or 0)

        if not list_characters():
            self._send(Op.CREATE_CHARACTER, _terminated(self.name) + bytes([HUMAN, WARRIOR]) + bytes(7))
            expect_equal(self._await(Op.CHARACTER_CREATED)[0], CHARACTER_CREATED, "the answer to a new character")
        self.guid = list_characters()
        self._send(Op.LOG_IN, struct.pack("<Q", self.guid))
        self._await(Op.IN_WORLD)
        self._send(Op.CONTROL, struct.pack("<Q", self.guid))

    @staticmethod
    def _header(opcode: Op, body: bytes) -> bytes:
        return struct.pack(">H", len(body) + 4) + struct.pack("<I", opcode)

    def _send(self, opcode: Op, body: bytes = b"") -> None:
        with self._sending:
            self._socket.sendall(self._outbound.encrypt(self._header(opcode, body)) + body)

    def _await(self, opcode: Op) -> bytes:
        while (reply := self._replies.get(timeout=60))[0] != opcode:
            pass
        return reply[1]

    def _listen(self) -> None:
        while header := self._inbound.decrypt(self._stream.read(4)):
            if header[0] & 0x80:  # a large packet has a third byte of size
                header = bytes([header[0] & 0x7F]) + header[1:] + self._inbound.decrypt(self._stream.read(1))
            size, opcode = int.from_bytes(header[:-2], "big"), int.from_bytes(header[-2:], "little")
            self._take(opcode, self._stream.read(size - 2))

    def _take(self, opcode: int, body: bytes) -> None:
        if opcode in AWAITED:
            self._replies.put((opcode, body))
        elif opcode == Op.CHAT:
            self._read_chat(io.BytesIO(body))
        elif opcode == Op.ANNOUNCEMENT:
            self._lines.put(Line("announcement", 0, body[4:-1].decode()))
        elif opcode == Op.EMOTED:
            actor, emote, size = struct.unpack_from("<QI4xI", body)
            self._lines.put(Line("emote", actor, f"{emote} {body[20:20 + size].decode()}"))
        elif opcode == Op.ANIMATION:
            animation, actor = struct.unpack("<IQ", body)
            self._animations.put((actor, animation))
        elif opcode == Op.PIN:
            flags, x, y, icon, importance = struct.unpack_from("<IffII", body)
            self._pins.put(Pin(flags, x, y, icon, importance, body[20:-1].decode()))
        elif opcode == Op.TRADE and body[0] == TRADE_OFFERED:
            self._lines.put(Line("trade", struct.unpack_from("<Q", body, 4)[0], ""))
            self._send(Op.CANCEL_TRADE)
        elif opcode == Op.TIME_WANTED:
            self._send(Op.TIME, body[:4] + struct.pack("<I", int(time.monotonic() * 1000) % 2**32))
            self._send(Op.KEEP_ALIVE)
        elif opcode == Op.TELEPORT:
            guid_size = 1 + body[0].bit_count()
            self._send(Op.TELEPORT, body[:guid_size] + bytes(8))
        elif opcode == Op.NEW_WORLD:
            self._send(Op.WORLD_LOADED)

    def _read_chat(self, packet: io.BytesIO) -> None:
        """A channel that we never asked to join is passed over, and so are most of the creatures' lines."""
        kind, _language, speaker = struct.unpack("<BiQ4x", packet.read(17))
        channel = CHANNELS.get(kind)
        if kind == CREATURE_SAY:
            packet.read(struct.unpack("<I", packet.read(4))[0])
        elif kind == CHANNEL:
            name = b"".join(iter(lambda: packet.read(1), b"\0")).decode()
            channel = name if name in self._channels else None
        if kind == CREATURE_SAY and packet.getvalue()[packet.tell():][:8] != struct.pack("<Q", self.guid):
            return
        if channel:
            size = struct.unpack("<8xI", packet.read(12))[0]
            self._lines.put(Line(channel, speaker, packet.read(size - 1).decode(errors="replace")))

    def _speak(self, kind: int, words: bytes) -> None:
        self._send(Op.SPEAK, struct.pack("<II", kind, COMMON) + words)

    def say(self, text: str) -> None:
        self._speak(SAY, _terminated(text))

    def tell_party(self, text: str) -> None:
        self._speak(PARTY, _terminated(text))

    def yell(self, text: str) -> None:
        self._speak(YELL, _terminated(text))

    def tell_guild(self, text: str) -> None:
        self._speak(GUILD, _terminated(text))

    def tell_channel(self, name: str, text: str) -> None:
        self._speak(CHANNEL, _terminated(name) + _terminated(text))

    def join_channel(self, channel_id: int, name: str) -> None:
        self._channels.add(name)
        self._send(Op.JOIN_CHANNEL, struct.pack("<IBB", channel_id, 0, 0) + _terminated(name) + _terminated(""))

    def leave_channel(self, name: str) -> None:
        self._send(Op.LEAVE_CHANNEL, bytes(4) + _terminated(name))

    def emote(self, emote: int, target: int) -> None:
        self._send(Op.EMOTE, struct.pack("<IIQ", emote, 0, target))

    def loot(self, corpse: int) -> None:
        """Takes its first four items."""
        self._send(Op.OPEN_LOOT, struct.pack("<Q", corpse))
        for slot in range(4):
            self._send(Op.TAKE_LOOT, bytes([slot]))
        self._send(Op.CLOSE_LOOT, struct.pack("<Q", corpse))

    def accept_quest(self, giver: int, quest: int) -> None:
        self._send(Op.ACCEPT_QUEST, struct.pack("<QII", giver, quest, 0))

    def abandon_quest(self, slot: int) -> None:
        self._send(Op.ABANDON_QUEST, bytes([slot]))

    def whisper(self, name: str, text: str) -> None:
        self._speak(WHISPER, _terminated(name) + _terminated(text))

    def invite(self, name: str) -> None:
        self._send(Op.INVITE, _terminated(name) + bytes(4))

    def accept_invitation(self) -> None:
        self._send(Op.ACCEPT_INVITATION, bytes(4))

    def leave_group(self) -> None:
        self._send(Op.LEAVE_GROUP)

    def select(self, guid: int) -> None:
        self._send(Op.SELECT, struct.pack("<Q", guid))

    def log_out(self) -> None:
        self._send(Op.LOG_OUT)
        self._await(Op.LOGGED_OUT)
        self._socket.shutdown(socket.SHUT_RDWR)

    def read(self, seconds: float = 0) -> list[Line]:
        """What has come since the last reading, after so long."""
        time.sleep(seconds)
        return [self._lines.get() for _ in range(self._lines.qsize())]

    def read_animations(self) -> list[tuple[int, int]]:
        """Each as its actor and its id."""
        return [self._animations.get() for _ in range(self._animations.qsize())]

    def read_pins(self) -> list[Pin]:
        return [self._pins.get() for _ in range(self._pins.qsize())]
