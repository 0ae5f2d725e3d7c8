#!/bin/bash
"$@" 2>&1
echo "exit $?"
