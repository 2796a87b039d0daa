"""Chat models, on a server or in process, behind one cache and one budget."""

from longcheck.models.chat.conversation import Chat
from longcheck.models.chat.opening import open_chat
from longcheck.models.chat.protocol import ChatModel, ChatReply, ChatRequest, Message

__all__ = ["Chat", "ChatModel", "ChatReply", "ChatRequest", "Message", "open_chat"]
