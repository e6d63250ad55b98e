<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Generic="System.Collections.Generic">
  <Asset Type="Quest.Banner[]">
    <Item><Front>#a</Front><Back>#b</Back></Item>
    <Item><Front>#twin</Front><Back /></Item>
  </Asset>
  <Resources>
    <Resource ID="#a" Type="Quest.Core.Tag"><Name>lion</Name></Resource>
    <Resource ID="#b" Type="Quest.Core.Tag"><Name>stag</Name></Resource>
    <Resource ID="#twin" Type="Quest.Core.Tag"><Name>lion</Name></Resource>
  </Resources>
</XnaContent>
