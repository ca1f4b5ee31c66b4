"""The MCP server. Every tool returns one string, and a failure is one that starts `Error: `."""

import asyncio
from importlib.metadata import version
from typing import Annotated

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

from beacon.core.errors import BeaconError
from beacon.core.extras import DISTRIBUTION
from beacon.memory.answer import GRACE_S, Question
from beacon.memory.memory import Memory
from beacon.memory.server import NAME, jobs
from beacon.memory.workspace import root_of

INSTRUCTIONS = (
    "Before you search or read files to learn where something is or how it works, ask ask_live_memory. "
    "It is read-only, checks itself against the files at each question, and cites path:line."
)
LAST_WORD_S = 3.0
"""After the model has been cut short, there is this long to answer with excerpts."""

QuestionText = Annotated[str, Field(description="A question about the code, or a name in it.")]
Cwd = Annotated[str, Field(description="The absolute path of the repository, or of any folder in it.")]
Timeout = Annotated[float, Field(description="Seconds, from 5 to 1800. 0 is the default, usually 90.")]
AnswerTokens = Annotated[int, Field(description="The longest answer, from 256 to 32000. 0 is the default.")]


def create_server(memory: Memory) -> MCPServer:
    """The submit and result pair is offered only if the settings ask for it."""
    server = MCPServer(NAME, instructions=INSTRUCTIONS, version=version(DISTRIBUTION), log_level=None)
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    submitted = jobs.Jobs()

    @tool
    async def ask_live_memory(
        question: QuestionText, cwd: Cwd, timeout: Timeout = 0, max_answer_tokens: AnswerTokens = 0
    ) -> str:
        """Ask about a repository's code in place of reading it: where something is, how it works, what uses it.

        The answer cites path:line and reflects the files as they are now. With no model it is the best excerpts.
        """
        try:
            limit_s = Question.of(question, timeout, max_answer_tokens, memory.settings).timeout_s
            job = jobs.start(lambda: memory.ask(question, cwd, timeout, max_answer_tokens))
            return await asyncio.wait_for(asyncio.wrap_future(job), limit_s + GRACE_S + LAST_WORD_S)
        except BeaconError as error:
            return jobs.failure(error)
        except TimeoutError:
            return "Error: the time ran out, most likely in the first indexing, which goes on: ask again"

    async def ask_live_memory_submit(
        question: QuestionText, cwd: Cwd, timeout: Timeout = 0, max_answer_tokens: AnswerTokens = 0
    ) -> str:
        """Start ask_live_memory and return at once with a job id for ask_live_memory_result."""
        try:
            Question.of(question, timeout, max_answer_tokens, memory.settings)
            root_of(cwd, memory.settings)
            id = submitted.submit(lambda: memory.ask(question, cwd, timeout, max_answer_tokens))
        except BeaconError as error:
            return jobs.failure(error)
        return f'Submitted as job "{id}". Collect the answer with ask_live_memory_result.'

    async def ask_live_memory_result(job_id: str) -> str:
        """Collect a submitted question's answer, once. While it is being answered, the result starts [running]."""
        try:
            return submitted.collect(job_id) or f'[running] job "{job_id}" is not done: try again shortly.'
        except BeaconError as error:
            return jobs.failure(error)

    if memory.settings.memory_async_tools:
        tool(ask_live_memory_submit)
        tool(ask_live_memory_result)
    return server
