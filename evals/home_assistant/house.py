"""A real Home Assistant with one lamp, on loopback. `run.py` starts it with its own Python.

It prints an access token when it is ready, and stops when its input ends.
"""

import asyncio
import logging
import sys
from datetime import timedelta
from typing import Any

from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core_config import async_process_ha_core_config
from homeassistant.setup import async_setup_component


def keep_to_loopback(event: str, arguments: tuple[Any, ...]) -> None:
    uses_an_address = event in ("socket.bind", "socket.connect", "socket.sendto")
    if uses_an_address and arguments[1][0] != "127.0.0.1":
        raise OSError(f"{arguments[1]} is not loopback")


async def main(folder: str, port: int) -> None:
    config: dict[str, Any] = {
        "http": {"server_host": ["127.0.0.1"], "server_port": port},
        "input_boolean": {"lamp": {"name": "desk lamp"}, "zh": {"name": "台灯"}},
    }
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, config)
    await loader.async_get_custom_components(hass)
    await bootstrap.async_load_base_functionality(hass)
    await async_process_ha_core_config(hass, {})
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    # The usual start would add the frontend, analytics and discovery.
    for name in ("homeassistant", "api", "input_boolean", "conversation", "wyoming"):
        if not await async_setup_component(hass, name, config):
            sys.exit(f"Home Assistant could not set up {name}.")
    await hass.async_start()
    for name in config["input_boolean"]:
        async_expose_entity(hass, "conversation", f"input_boolean.{name}", True)
    user = await hass.auth.async_create_user("Owner", group_ids=["system-admin"])
    lasting = await hass.auth.async_create_refresh_token(
        user,
        client_name="Echo",
        token_type="long_lived_access_token",
        access_token_expiration=timedelta(days=1),
    )
    print(hass.auth.async_create_access_token(lasting), flush=True)

    while echo_port := await asyncio.to_thread(sys.stdin.readline):  # as "Add integration" does
        flows = hass.config_entries.flow
        form = await flows.async_init("wyoming", context={"source": "user"})
        given = {"host": "127.0.0.1", "port": int(echo_port)}
        added = await flows.async_configure(form["flow_id"], given)
        await hass.async_block_till_done()
        print(core.__version__, added["type"], added.get("title"), flush=True)
    await hass.async_stop()


sys.addaudithook(keep_to_loopback)
logging.basicConfig(level=logging.ERROR)
asyncio.run(main(sys.argv[1], int(sys.argv[2])))
