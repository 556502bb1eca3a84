/* The size of a year's chronicle, and how long its pages take. See docs/figures.md. */
#include "tests/bench/lib/pages.h"
#include "tests/bench/lib/realm.h"

#include <signal.h>
#include <stdio.h>

#define DATABASE "bench_chronicle"

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    isolate_from_real_settings();
    use_a_world("bench_chronicle_world");
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to(DATABASE), 1);
    AUTO_DB struct db *db = fresh_database(DATABASE);
    run_sql_file(DATABASE, "tests/realm/characters.sql");
    must_run("hearsay migrate");
    run_sql_file(DATABASE, "handlers/chronicle/tests/year.sql");
    printf("A year of the chronicle takes %s MB.\n",
           query_text(db, "SELECT ROUND(SUM(data_length + index_length) / 1e6) FROM information_schema.tables"
                          " WHERE table_schema = DATABASE() AND table_name LIKE '%chronicle%'"));
    static const char *const pages[][2] = {
        {"Now", "/api/chronicle/humans?limit=12 /api/paper"},
        {"Chronicle", "/api/chronicle?humans=1&limit=40"},
        {"A human", "/api/chronicle/life?name=Char1 /api/chronicle?name=Char1&limit=12"},
        {"Two together", "/api/chronicle?name=Char1&with=Char9&limit=40"},
        {"The paper", "/api/paper"},
        {"A continent", "/api/map/zones?limit=200 /api/chronicle?since=30&limit=200 /api/map/show"},
        {"A zone", "/api/map/zones?limit=200 /api/chronicle?since=30&limit=200&zone=12 /api/map/show"},
    };
    int port;
    struct process sidecar = start_site(&port);
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        measure_page(port, pages[i][0], pages[i][1]);
    kill(sidecar.pid, SIGTERM);
    process_finish(sidecar);
    return 0;
}
