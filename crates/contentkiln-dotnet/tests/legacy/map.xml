<?xml version="1.0" encoding="utf-8"?>
<XnaContent>
  <Asset Type="Legacy.Map">
    <Name> Harbour </Name>
    <Size>3 2</Size>
    <Tiles>
      1 2 3
      4 5 -1
    </Tiles>
    <Chests>
      <Item><Name Null="true" /></Item>
      <Item><Name>Deep</Name><Odds>1</Odds><Gems><Item>ruby</Item></Gems></Item>
    </Chests>
  </Asset>
</XnaContent>
