import os

import chainlit as cl
from openai import AsyncOpenAI

client = AsyncOpenAI(base_url=os.environ["MODEL_URL"], api_key="unused")


@cl.set_starters
async def starters():
    return [cl.Starter(label="Autumn colours", message="Why do leaves turn?")]


@cl.on_message
async def respond(message: cl.Message):
    reply = cl.Message(content="")
    stream = await client.chat.completions.create(
        model=os.environ["MODEL_NAME"], messages=cl.chat_context.to_openai(), stream=True
    )
    async for chunk in stream:
        if chunk.choices and (token := chunk.choices[0].delta.content):
            await reply.stream_token(token)
    await reply.update()
