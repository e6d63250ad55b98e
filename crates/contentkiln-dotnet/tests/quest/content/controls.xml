<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Generic="System.Collections.Generic">
  <Asset Type="Quest.Controls">
    <Map>
      <Item><Key>Space</Key><Value>A, RightTrigger</Value></Item>
      <Item><Key>OemTilde</Key><Value>Start</Value></Item>
    </Map>
    <Source>InverseSourceAlpha</Source>
    <Format>Dxt5</Format>
    <Rest>Sunday</Rest>
    <Ink>DarkCyan</Ink>
  </Asset>
</XnaContent>
