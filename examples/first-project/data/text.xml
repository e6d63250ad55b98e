<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Generic="System.Collections.Generic">
  <Asset Type="Generic:Dictionary[string,string]">
    <Item><Key>title</Key><Value>Coins and Bricks</Value></Item>
    <Item><Key>start</Key><Value>Press any key</Value></Item>
  </Asset>
</XnaContent>
