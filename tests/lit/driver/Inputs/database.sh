#!/bin/bash
# Writes a compile_commands.json for the .cc files here, with the flags given.
for file in *.cc; do
  echo "{\"directory\": \"$PWD\", \"file\": \"$file\", \"command\": \"c++ -std=c++17 $* -c $file\"}"
done | paste -sd, | sed 's/.*/[&]/' >compile_commands.json
