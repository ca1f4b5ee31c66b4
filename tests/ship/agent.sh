# A scripted agent, for `sh agent.sh NAME FOLDER`. It keeps each prompt in FOLDER, notes each run in FOLDER/journal,
# and runs the lines of its prompt that begin with `ROLE: ` or, on attempt 2, `ROLE 2: `.
name=$1 notes=$2
prompt=$notes/$BEACON_ISSUE-$BEACON_ROLE-$BEACON_ATTEMPT
cat >"$prompt"
echo "$BEACON_ISSUE $BEACON_ROLE $name" >>"$notes/journal"

# Says that it has arrived, and waits until the test lets it through.
gate() {
    echo $$ >"$notes/$1.pid"
    mv "$notes/$1.pid" "$notes/$1.reached"
    until [ -e "$notes/$1.open" ] || [ ! -d "$notes" ]; do sleep 0.05; done
}

if [ "$BEACON_ROLE" = tests ]; then
    [ ! -e slow ] || gate tests
    exec sh check.sh
fi
orders=$(sed -n -E "/^## The diff/q; s/^$BEACON_ROLE( $BEACON_ATTEMPT)?: //p" "$prompt")
[ "$BEACON_ROLE$orders" != reviewer ] || echo "VERDICT: PASS"
eval "$orders"
