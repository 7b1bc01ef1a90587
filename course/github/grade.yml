name: grade
on: [push]
env:
  LAB: expiry
jobs:
  grade:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y --no-install-recommends ./locklab*.deb
      - run: locklab grade "$LAB" "$LAB.lua" --pass 100 --html marks --junit junit.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: marks
          path: |
            marks
            junit.xml
