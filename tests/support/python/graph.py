import asyncio
import os

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


@tool
async def orders() -> str:
    """Looks up an order."""
    return await asyncio.sleep(0.3, "secret result")


@tool
async def search() -> str:
    """Searches."""
    return await asyncio.sleep(0.9, "secret result")


model = ChatOpenAI(base_url=os.environ["OPENAI_BASE_URL"], model="m", stream_usage=True).bind_tools([orders, search])


async def respond(state: MessagesState) -> dict:
    return {"messages": [await model.ainvoke(state["messages"])]}


builder = StateGraph(MessagesState).add_node(respond).add_node(ToolNode([orders, search]))
builder.add_edge(START, "respond").add_conditional_edges("respond", tools_condition).add_edge("tools", "respond")
graph = builder.compile()
