-- Every table has the columns of store.Row. `meta` is JSON, kept as text so that its bytes do not change.

-- +goose Up
CREATE TABLE foretick_accounts (
    grp     text COLLATE "C" NOT NULL,
    key     text COLLATE "C" NOT NULL,
    stamp   bigint           NOT NULL,
    written timestamptz      NOT NULL,
    meta    text             NOT NULL,
    data    bytea,
    PRIMARY KEY (grp, key)
) WITH (fillfactor = 70); -- room for a row's next version on its own page
CREATE TABLE foretick_characters (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_versions (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_letters (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_worlds (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_directory (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_nodes (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_requests (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_tokens (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_visitors (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);
CREATE TABLE foretick_realm (LIKE foretick_accounts INCLUDING ALL) WITH (fillfactor = 70);

-- A write calls this with the number of rows that met their conditions. Failing inside the
-- database undoes the whole write with no further word from the node.
-- +goose StatementBegin
CREATE FUNCTION foretick_expect(met bigint, wanted bigint, subject text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF met <> wanted THEN
        RAISE EXCEPTION '% of % in %', wanted - met, wanted, subject USING ERRCODE = 'FT001';
    END IF;
END $$;
-- +goose StatementEnd
