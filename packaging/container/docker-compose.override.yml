# Adds hearsay to AzerothCore's compose stack. Copy this file beside the stack's docker-compose.yml, where its
# relative paths start, and run `docker compose up -d`. hearsay's docs/docker.md has the rest.

services:
  hearsay:
    build:
      context: ${DOCKER_HEARSAY_SOURCE:-../hearsay}
      dockerfile: packaging/container/Containerfile
      args:
        USER_ID: ${DOCKER_USER_ID:-1000}
        GROUP_ID: ${DOCKER_GROUP_ID:-1000}
    environment:
      AC_CHARACTER_DATABASE_INFO: ac-database;3306;root;${DOCKER_DB_ROOT_PASSWORD:-password};acore_characters
      AC_WORLD_DATABASE_INFO: ac-database;3306;root;${DOCKER_DB_ROOT_PASSWORD:-password};acore_world
      AC_DATA_DIR: /azerothcore/env/dist/data
      # Your own settings go here, as HEARSAY_<SECTION>_<KEY>:
      # HEARSAY_REALM_PRESET: lively
    volumes:
      - hearsay-settings:/etc/hearsay
      - hearsay-script:/lua_scripts
      - ${DOCKER_VOL_DATA:-ac-client-data}:/azerothcore/env/dist/data:ro
      - ${DOCKER_VOL_ETC:-./env/dist/etc}:/azerothcore/env/dist/etc:ro
    networks: [ac-network]
    ports:
      - ${DOCKER_HEARSAY_WEB_ADDRESS:-127.0.0.1:8780}:8780
    depends_on:
      ac-database: {condition: service_healthy}
      ac-db-import: {condition: service_completed_successfully}
      ac-client-data-init: {condition: service_completed_successfully}
    restart: unless-stopped
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1g

  ac-worldserver:
    # A subfolder, so that the realm's other scripts stay in sight. A volume, because Docker would give a missing
    # folder of the host to root, and hearsay could not write there.
    volumes:
      - hearsay-script:${DOCKER_HEARSAY_SCRIPT_PATH:-/azerothcore/lua_scripts}/hearsay:ro,nocopy
    # The game waits for its script, but starts without it if hearsay fails.
    depends_on:
      hearsay: {condition: service_healthy, required: false}

volumes:
  hearsay-settings:
  hearsay-script:
